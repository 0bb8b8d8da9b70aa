<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <generator>pagefeed</generator>
  <title>Kettle</title>
  <id>urn:uuid:306afc03-5231-417e-a7fa-bcbca67aca6b</id>
  <updated>2026-12-29T08:50:10Z</updated>
  <subtitle>What is new at http://town.example/kettle</subtitle>
  <author>
    <name>pagefeed</name>
  </author>
  <link href="http://town.example/kettle" rel="alternate"></link>
  <origin xmlns="urn:x-pagefeed" name="kettle" created="2026-12-29T08:50:09.982079Z"></origin>
  <entry>
    <title>Kettle: 44.50 → 38.50</title>
    <updated>2026-12-29T08:50:10Z</updated>
    <id>urn:uuid:79ef795d-d600-4b2a-9af4-10cbac565e5c</id>
    <link href="http://town.example/kettle#:~:text=38.50,-%E2%82%AC" rel="alternate"></link>
    <content type="html">&lt;p&gt;− &lt;del&gt;44.50&lt;/del&gt; €&lt;/p&gt;
&lt;p&gt;+ &lt;ins&gt;38.50&lt;/ins&gt; €&lt;/p&gt;
</content>
    <category term="changed"></category>
  </entry>
  <entry>
    <title>Old Kettle: now watching</title>
    <updated>2026-12-29T08:50:09Z</updated>
    <id>urn:uuid:6e7258a7-430a-4ecd-bf2d-fe957e6ee1f6</id>
    <link href="http://town.example/kettle" rel="alternate"></link>
    <content type="html">&lt;p&gt;Now watching &lt;a href="http://town.example/kettle"&gt;http://town.example/kettle&lt;/a&gt;. Its changes will appear here.&lt;/p&gt;
&lt;p&gt;44.50 €&lt;/p&gt;
</content>
    <category term="started"></category>
  </entry>
</feed>
