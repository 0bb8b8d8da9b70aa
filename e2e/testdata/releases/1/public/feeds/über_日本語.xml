<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <generator>pagefeed</generator>
  <title>Über 日本語</title>
  <id>urn:uuid:8eb69c1e-5471-453c-957c-c456d24321e8</id>
  <updated>2026-12-25T22:30:46Z</updated>
  <subtitle>What is new at http://town.example/api</subtitle>
  <author>
    <name>pagefeed</name>
  </author>
  <link href="http://town.example/api" rel="alternate"></link>
  <origin xmlns="urn:x-pagefeed" name="über_日本語" created="2026-12-25T22:30:46.328346Z"></origin>
  <entry>
    <title>Über 日本語: 44 → 38</title>
    <updated>2026-12-25T22:30:46Z</updated>
    <id>urn:uuid:58b8578c-07b8-4472-a1b6-6d36fb6aaf65</id>
    <content type="html">&lt;p&gt;− &lt;del&gt;44&lt;/del&gt;&lt;/p&gt;&#xA;&lt;p&gt;+ &lt;ins&gt;38&lt;/ins&gt;&lt;/p&gt;&#xA;</content>
    <link href="http://town.example/api" rel="alternate"></link>
    <category term="changed"></category>
  </entry>
  <entry>
    <title>Über 日本語: now watching</title>
    <updated>2026-12-25T22:30:46Z</updated>
    <id>urn:uuid:5df77738-9181-4bbb-b07f-4bfd100d252f</id>
    <content type="html">&lt;p&gt;Now watching &lt;a href=&#34;http://town.example/api&#34;&gt;http://town.example/api&lt;/a&gt;. Its changes will appear here.&lt;/p&gt;&#xA;&lt;p&gt;44&lt;/p&gt;&#xA;</content>
    <link href="http://town.example/api" rel="alternate"></link>
    <category term="started"></category>
  </entry>
</feed>
