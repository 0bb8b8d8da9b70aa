<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <generator>pagefeed</generator>
  <title>Hall</title>
  <id>urn:uuid:9ff1438d-30b7-46a6-8c56-8a2900a02051</id>
  <updated>2026-12-25T22:30:46Z</updated>
  <subtitle>What is new at http://town.example/hall</subtitle>
  <author>
    <name>pagefeed</name>
  </author>
  <link href="http://town.example/hall" rel="alternate"></link>
  <origin xmlns="urn:x-pagefeed" name="hall" created="2026-12-25T22:30:46.328346Z"></origin>
  <entry>
    <title>Hall: Open on Mondays → Open on Fridays</title>
    <updated>2026-12-25T22:30:46Z</updated>
    <id>urn:uuid:c5faf96b-4061-49ca-97a8-e09e9073b1be</id>
    <content type="html">&lt;p&gt;&lt;b&gt;Village hall&lt;/b&gt;&lt;/p&gt;&#xA;&lt;p&gt;The hall is on the green, beside the old pump.&lt;/p&gt;&#xA;&lt;p&gt;− Open on &lt;del&gt;Mondays&lt;/del&gt;&lt;/p&gt;&#xA;&lt;p&gt;+ Open on &lt;ins&gt;Fridays&lt;/ins&gt;&lt;/p&gt;&#xA;&lt;p&gt;Sold out&lt;/p&gt;&#xA;</content>
    <link href="http://town.example/hall#:~:text=Fridays" rel="alternate"></link>
    <category term="changed"></category>
  </entry>
  <entry>
    <title>Hall: now watching</title>
    <updated>2026-12-25T22:30:46Z</updated>
    <id>urn:uuid:ea05ecd1-cd21-42ff-bf4c-b6d4bf2ef4a1</id>
    <content type="html">&lt;p&gt;Now watching &lt;a href=&#34;http://town.example/hall&#34;&gt;http://town.example/hall&lt;/a&gt;. Its changes will appear here.&lt;/p&gt;&#xA;&lt;p&gt;Village hall&lt;/p&gt;&#xA;&lt;p&gt;The hall is on the green, beside the old pump.&lt;/p&gt;&#xA;&lt;p&gt;Open on Mondays&lt;/p&gt;&#xA;&lt;p&gt;Sold out&lt;/p&gt;&#xA;</content>
    <link href="http://town.example/hall" rel="alternate"></link>
    <category term="started"></category>
  </entry>
</feed>
