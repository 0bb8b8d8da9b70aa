<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <generator>pagefeed</generator>
  <title>Teapot</title>
  <id>urn:uuid:d29b6817-da63-48f2-ab25-b1f2c8b7ff20</id>
  <updated>2026-12-31T01:49:59Z</updated>
  <subtitle>What is new at http://town.example/teapot</subtitle>
  <author>
    <name>pagefeed</name>
  </author>
  <link href="http://town.example/teapot" rel="alternate"></link>
  <origin xmlns="urn:x-pagefeed" name="teapot" created="2026-12-31T01:49:59.190611Z"></origin>
  <entry>
    <title>Teapot: $44.90 → $38.90 (−13%), lowest so far</title>
    <updated>2026-12-31T01:49:59Z</updated>
    <id>urn:uuid:33d8afa9-5690-4a8b-bc0f-e938808259c9</id>
    <link href="http://town.example/teapot" rel="alternate"></link>
    <content type="html">&lt;p&gt;Village hall&lt;/p&gt;
&lt;p&gt;Price: &lt;del&gt;$44.90&lt;/del&gt; → &lt;ins&gt;$38.90&lt;/ins&gt;&lt;/p&gt;
&lt;p&gt;It is in stock.&lt;/p&gt;
</content>
    <category term="changed"></category>
  </entry>
  <entry>
    <title>Teapot: now watching</title>
    <updated>2026-12-31T01:49:59Z</updated>
    <id>urn:uuid:80abebac-9e3d-4afb-8dc0-e0aa610fff95</id>
    <link href="http://town.example/teapot" rel="alternate"></link>
    <content type="html">&lt;p&gt;Now watching &lt;a href="http://town.example/teapot"&gt;http://town.example/teapot&lt;/a&gt;. Its changes will appear here.&lt;/p&gt;
&lt;p&gt;Price: $44.90&lt;/p&gt;
&lt;p&gt;Stock: in stock&lt;/p&gt;
</content>
    <category term="started"></category>
  </entry>
</feed>
