<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <generator>pagefeed</generator>
  <title>Über 日本語</title>
  <id>urn:uuid:2e5a1229-ab43-4880-9a0e-8e2b965e5adb</id>
  <updated>2026-12-29T06:03:01Z</updated>
  <subtitle>What is new at http://town.example/api</subtitle>
  <author>
    <name>pagefeed</name>
  </author>
  <link href="http://town.example/api" rel="alternate"></link>
  <origin xmlns="urn:x-pagefeed" name="über_日本語" created="2026-12-29T06:03:01.585672Z"></origin>
  <entry>
    <title>Über 日本語: 44 → 38</title>
    <updated>2026-12-29T06:03:01Z</updated>
    <id>urn:uuid:b85d5ea5-6c88-4dbe-82b9-551bbb46a3f0</id>
    <link href="http://town.example/api" rel="alternate"></link>
    <content type="html">&lt;p&gt;− &lt;del&gt;44&lt;/del&gt;&lt;/p&gt;
&lt;p&gt;+ &lt;ins&gt;38&lt;/ins&gt;&lt;/p&gt;
</content>
    <category term="changed"></category>
  </entry>
  <entry>
    <title>Über 日本語: now watching</title>
    <updated>2026-12-29T06:03:01Z</updated>
    <id>urn:uuid:8b216656-c6d7-4c18-b04a-010e681e8165</id>
    <link href="http://town.example/api" rel="alternate"></link>
    <content type="html">&lt;p&gt;Now watching &lt;a href="http://town.example/api"&gt;http://town.example/api&lt;/a&gt;. Its changes will appear here.&lt;/p&gt;
&lt;p&gt;44&lt;/p&gt;
</content>
    <category term="started"></category>
  </entry>
</feed>
