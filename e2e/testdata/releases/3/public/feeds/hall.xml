<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <generator>pagefeed</generator>
  <title>Hall</title>
  <id>urn:uuid:ffb279c9-88e9-49ce-b996-67b5c0c65d52</id>
  <updated>2026-12-31T01:49:59Z</updated>
  <subtitle>What is new at http://town.example/hall</subtitle>
  <author>
    <name>pagefeed</name>
  </author>
  <link href="http://town.example/hall" rel="alternate"></link>
  <origin xmlns="urn:x-pagefeed" name="hall" created="2026-12-31T01:49:59.190611Z"></origin>
  <entry>
    <title>Hall: Open on Mondays → Open on Fridays</title>
    <updated>2026-12-31T01:49:59Z</updated>
    <id>urn:uuid:f90c6827-8a2b-4495-8e1a-d7e8771128a4</id>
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
    <updated>2026-12-31T01:49:59Z</updated>
    <id>urn:uuid:732cbf4b-4127-4586-b28e-79439613dcf8</id>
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
