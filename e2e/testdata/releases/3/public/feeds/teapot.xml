<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <generator>pagefeed</generator>
  <title>Teapot</title>
  <id>urn:uuid:da60964f-2558-42bf-837b-fc4fbd0d5d73</id>
  <updated>2026-12-29T08:50:10Z</updated>
  <subtitle>What is new at http://town.example/teapot</subtitle>
  <author>
    <name>pagefeed</name>
  </author>
  <link href="http://town.example/teapot" rel="alternate"></link>
  <origin xmlns="urn:x-pagefeed" name="teapot" created="2026-12-29T08:50:09.982079Z"></origin>
  <entry>
    <title>Teapot: $44.90 → $38.90 (−13%), lowest so far</title>
    <updated>2026-12-29T08:50:10Z</updated>
    <id>urn:uuid:94c95d85-95f9-43e0-9a9c-3e5871538e70</id>
    <link href="http://town.example/teapot" rel="alternate"></link>
    <content type="html">&lt;p&gt;Village hall&lt;/p&gt;
&lt;p&gt;Price: &lt;del&gt;$44.90&lt;/del&gt; &lt;ins&gt;$38.90&lt;/ins&gt;&lt;/p&gt;
&lt;p&gt;It is in stock.&lt;/p&gt;
</content>
    <category term="changed"></category>
  </entry>
  <entry>
    <title>Teapot: now watching</title>
    <updated>2026-12-29T08:50:09Z</updated>
    <id>urn:uuid:a95e42ff-2033-4541-87ef-a70b7eccec47</id>
    <link href="http://town.example/teapot" rel="alternate"></link>
    <content type="html">&lt;p&gt;Now watching &lt;a href="http://town.example/teapot"&gt;http://town.example/teapot&lt;/a&gt;. Its changes will appear here.&lt;/p&gt;
&lt;p&gt;Price: $44.90&lt;/p&gt;
&lt;p&gt;Stock: in stock&lt;/p&gt;
</content>
    <category term="started"></category>
  </entry>
</feed>
