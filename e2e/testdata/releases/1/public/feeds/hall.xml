<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <generator>pagefeed</generator>
  <title>Hall</title>
  <id>urn:uuid:6dde5031-895a-4cd1-b32c-efe23fd74798</id>
  <updated>2026-12-25T21:39:49Z</updated>
  <subtitle>What is new at http://town.example/hall</subtitle>
  <author>
    <name>pagefeed</name>
  </author>
  <link href="http://town.example/hall" rel="alternate"></link>
  <origin xmlns="urn:x-pagefeed" name="hall" created="2026-12-25T21:39:49.052122Z"></origin>
  <entry>
    <title>Hall: Open on Mondays → Open on Fridays</title>
    <updated>2026-12-25T21:39:49Z</updated>
    <id>urn:uuid:445b25ca-6f0c-495e-84b3-3eaac7bd08fb</id>
    <content type="html">&lt;p&gt;&lt;b&gt;Village hall&lt;/b&gt;&lt;/p&gt;&#xA;&lt;p&gt;The hall is on the green, beside the old pump.&lt;/p&gt;&#xA;&lt;p&gt;− Open on &lt;del&gt;Mondays&lt;/del&gt;&lt;/p&gt;&#xA;&lt;p&gt;+ Open on &lt;ins&gt;Fridays&lt;/ins&gt;&lt;/p&gt;&#xA;&lt;p&gt;Sold out&lt;/p&gt;&#xA;</content>
    <link href="http://town.example/hall#:~:text=Fridays" rel="alternate"></link>
    <category term="changed"></category>
  </entry>
  <entry>
    <title>Hall: now watching</title>
    <updated>2026-12-25T21:39:49Z</updated>
    <id>urn:uuid:ee272321-5f4f-45ef-83f9-bd7409c20902</id>
    <content type="html">&lt;p&gt;Now watching &lt;a href=&#34;http://town.example/hall&#34;&gt;http://town.example/hall&lt;/a&gt;. Its changes will appear here.&lt;/p&gt;&#xA;&lt;p&gt;Village hall&lt;/p&gt;&#xA;&lt;p&gt;The hall is on the green, beside the old pump.&lt;/p&gt;&#xA;&lt;p&gt;Open on Mondays&lt;/p&gt;&#xA;&lt;p&gt;Sold out&lt;/p&gt;&#xA;</content>
    <link href="http://town.example/hall" rel="alternate"></link>
    <category term="started"></category>
  </entry>
</feed>
