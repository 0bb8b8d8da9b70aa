<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <generator>pagefeed</generator>
  <title>Teapot</title>
  <id>urn:uuid:4b90657c-a3a1-49a4-9ca3-30b17d4ad698</id>
  <updated>2026-12-29T06:03:01Z</updated>
  <subtitle>What is new at http://town.example/teapot</subtitle>
  <author>
    <name>pagefeed</name>
  </author>
  <link href="http://town.example/teapot" rel="alternate"></link>
  <origin xmlns="urn:x-pagefeed" name="teapot" created="2026-12-29T06:03:01.585672Z"></origin>
  <entry>
    <title>Teapot: $44.90 → $38.90 (−13%), lowest so far</title>
    <updated>2026-12-29T06:03:01Z</updated>
    <id>urn:uuid:eb5153bf-9c5f-4535-a1f5-aecd514d8ce2</id>
    <link href="http://town.example/teapot" rel="alternate"></link>
    <content type="html">&lt;p&gt;Village hall&lt;/p&gt;
&lt;p&gt;Price: &lt;del&gt;$44.90&lt;/del&gt; &lt;ins&gt;$38.90&lt;/ins&gt;&lt;/p&gt;
&lt;p&gt;It is in stock.&lt;/p&gt;
</content>
    <category term="changed"></category>
  </entry>
  <entry>
    <title>Teapot: now watching</title>
    <updated>2026-12-29T06:03:01Z</updated>
    <id>urn:uuid:03d56d5e-9f2f-4a87-8d44-93382027a939</id>
    <link href="http://town.example/teapot" rel="alternate"></link>
    <content type="html">&lt;p&gt;Now watching &lt;a href="http://town.example/teapot"&gt;http://town.example/teapot&lt;/a&gt;. Its changes will appear here.&lt;/p&gt;
&lt;p&gt;Price: $44.90&lt;/p&gt;
&lt;p&gt;Stock: in stock&lt;/p&gt;
</content>
    <category term="started"></category>
  </entry>
</feed>
