<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <generator>pagefeed</generator>
  <title>Kettle</title>
  <id>urn:uuid:54e8515d-bed7-47c5-9bde-e14deed1e598</id>
  <updated>2026-12-29T06:03:01Z</updated>
  <subtitle>What is new at http://town.example/kettle</subtitle>
  <author>
    <name>pagefeed</name>
  </author>
  <link href="http://town.example/kettle" rel="alternate"></link>
  <origin xmlns="urn:x-pagefeed" name="kettle" created="2026-12-29T06:03:01.585672Z"></origin>
  <entry>
    <title>Kettle: 44.50 → 38.50</title>
    <updated>2026-12-29T06:03:01Z</updated>
    <id>urn:uuid:b85f6351-b30c-4f55-9d4e-7390f8e01cda</id>
    <link href="http://town.example/kettle#:~:text=38.50,-%E2%82%AC" rel="alternate"></link>
    <content type="html">&lt;p&gt;− &lt;del&gt;44.50&lt;/del&gt; €&lt;/p&gt;
&lt;p&gt;+ &lt;ins&gt;38.50&lt;/ins&gt; €&lt;/p&gt;
</content>
    <category term="changed"></category>
  </entry>
  <entry>
    <title>Old Kettle: now watching</title>
    <updated>2026-12-29T06:03:01Z</updated>
    <id>urn:uuid:444f3ba7-42a5-4388-94c7-152867dfc891</id>
    <link href="http://town.example/kettle" rel="alternate"></link>
    <content type="html">&lt;p&gt;Now watching &lt;a href="http://town.example/kettle"&gt;http://town.example/kettle&lt;/a&gt;. Its changes will appear here.&lt;/p&gt;
&lt;p&gt;44.50 €&lt;/p&gt;
</content>
    <category term="started"></category>
  </entry>
</feed>
