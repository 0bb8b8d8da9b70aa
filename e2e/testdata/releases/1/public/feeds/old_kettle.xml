<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <generator>pagefeed</generator>
  <title>Kettle</title>
  <id>urn:uuid:b737417a-1352-4cda-b28c-d96c7decf763</id>
  <updated>2026-12-25T21:39:49Z</updated>
  <subtitle>What is new at http://town.example/kettle</subtitle>
  <author>
    <name>pagefeed</name>
  </author>
  <link href="http://town.example/kettle" rel="alternate"></link>
  <origin xmlns="urn:x-pagefeed" name="kettle" created="2026-12-25T21:39:49.052122Z"></origin>
  <entry>
    <title>Kettle: 44.50 → 38.50</title>
    <updated>2026-12-25T21:39:49Z</updated>
    <id>urn:uuid:0093276b-eedc-4830-9bbd-20cc0521d3d8</id>
    <content type="html">&lt;p&gt;− &lt;del&gt;44.50&lt;/del&gt; €&lt;/p&gt;&#xA;&lt;p&gt;+ &lt;ins&gt;38.50&lt;/ins&gt; €&lt;/p&gt;&#xA;</content>
    <link href="http://town.example/kettle#:~:text=38.50" rel="alternate"></link>
    <category term="changed"></category>
  </entry>
  <entry>
    <title>Old Kettle: now watching</title>
    <updated>2026-12-25T21:39:49Z</updated>
    <id>urn:uuid:b034a7bc-04e8-48bd-b707-089516324a66</id>
    <content type="html">&lt;p&gt;Now watching &lt;a href=&#34;http://town.example/kettle&#34;&gt;http://town.example/kettle&lt;/a&gt;. Its changes will appear here.&lt;/p&gt;&#xA;&lt;p&gt;44.50 €&lt;/p&gt;&#xA;</content>
    <link href="http://town.example/kettle" rel="alternate"></link>
    <category term="started"></category>
  </entry>
</feed>
