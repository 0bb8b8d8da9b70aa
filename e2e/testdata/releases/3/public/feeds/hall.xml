<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <generator>pagefeed</generator>
  <title>Hall</title>
  <id>urn:uuid:00f8ace3-6224-49bf-952e-4827284c3be2</id>
  <updated>2026-12-29T08:50:10Z</updated>
  <subtitle>What is new at http://town.example/hall</subtitle>
  <author>
    <name>pagefeed</name>
  </author>
  <link href="http://town.example/hall" rel="alternate"></link>
  <origin xmlns="urn:x-pagefeed" name="hall" created="2026-12-29T08:50:09.982079Z"></origin>
  <entry>
    <title>Hall: Open on Mondays → Open on Fridays</title>
    <updated>2026-12-29T08:50:10Z</updated>
    <id>urn:uuid:19311a14-35a0-4f58-9323-09d7021c8daf</id>
    <link href="http://town.example/hall#:~:text=Open%20on-,Fridays" rel="alternate"></link>
    <content type="html">&lt;p&gt;&lt;b&gt;Village hall&lt;/b&gt;&lt;/p&gt;
&lt;p&gt;The hall is on the green, beside the old pump.&lt;/p&gt;
&lt;p&gt;− Open on &lt;del&gt;Mondays&lt;/del&gt;&lt;/p&gt;
&lt;p&gt;+ Open on &lt;ins&gt;Fridays&lt;/ins&gt;&lt;/p&gt;
&lt;p&gt;Sold out&lt;/p&gt;
</content>
    <category term="changed"></category>
  </entry>
  <entry>
    <title>Hall: now watching</title>
    <updated>2026-12-29T08:50:09Z</updated>
    <id>urn:uuid:d2f44c3f-7064-4ef0-9faa-ca9ca616c16f</id>
    <link href="http://town.example/hall" rel="alternate"></link>
    <content type="html">&lt;p&gt;Now watching &lt;a href="http://town.example/hall"&gt;http://town.example/hall&lt;/a&gt;. Its changes will appear here.&lt;/p&gt;
&lt;p&gt;Village hall&lt;/p&gt;
&lt;p&gt;The hall is on the green, beside the old pump.&lt;/p&gt;
&lt;p&gt;Open on Mondays&lt;/p&gt;
&lt;p&gt;Sold out&lt;/p&gt;
</content>
    <category term="started"></category>
  </entry>
</feed>
