<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <generator>pagefeed</generator>
  <title>Kettle</title>
  <id>urn:uuid:c308364e-aa5c-44e7-9df6-801bc2147308</id>
  <updated>2026-12-31T01:49:59Z</updated>
  <subtitle>What is new at http://town.example/kettle</subtitle>
  <author>
    <name>pagefeed</name>
  </author>
  <link href="http://town.example/kettle" rel="alternate"></link>
  <origin xmlns="urn:x-pagefeed" name="kettle" created="2026-12-31T01:49:59.190611Z"></origin>
  <entry>
    <title>Kettle: 44.50 → 38.50</title>
    <updated>2026-12-31T01:49:59Z</updated>
    <id>urn:uuid:5efb32ba-d384-4037-b2de-57e0483c1447</id>
    <link href="http://town.example/kettle#:~:text=38.50,-%E2%82%AC" rel="alternate"></link>
    <content type="html">&lt;p&gt;− &lt;del&gt;44.50&lt;/del&gt; €&lt;/p&gt;
&lt;p&gt;+ &lt;ins&gt;38.50&lt;/ins&gt; €&lt;/p&gt;
</content>
    <category term="changed"></category>
  </entry>
  <entry>
    <title>Old Kettle: now watching</title>
    <updated>2026-12-31T01:49:59Z</updated>
    <id>urn:uuid:10d146b1-32c1-48a7-ae13-e6b0aa48e3c0</id>
    <link href="http://town.example/kettle" rel="alternate"></link>
    <content type="html">&lt;p&gt;Now watching &lt;a href="http://town.example/kettle"&gt;http://town.example/kettle&lt;/a&gt;. Its changes will appear here.&lt;/p&gt;
&lt;p&gt;44.50 €&lt;/p&gt;
</content>
    <category term="started"></category>
  </entry>
</feed>
