<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <generator>pagefeed</generator>
  <title>Über 日本語</title>
  <id>urn:uuid:2033ba9b-8ca3-427d-af9a-66cfc6ff450d</id>
  <updated>2026-12-25T21:39:49Z</updated>
  <subtitle>What is new at http://town.example/api</subtitle>
  <author>
    <name>pagefeed</name>
  </author>
  <link href="http://town.example/api" rel="alternate"></link>
  <origin xmlns="urn:x-pagefeed" name="über_日本語" created="2026-12-25T21:39:49.052122Z"></origin>
  <entry>
    <title>Über 日本語: 44 → 38</title>
    <updated>2026-12-25T21:39:49Z</updated>
    <id>urn:uuid:36516030-67ca-4808-97c5-02a99974294f</id>
    <content type="html">&lt;p&gt;− &lt;del&gt;44&lt;/del&gt;&lt;/p&gt;&#xA;&lt;p&gt;+ &lt;ins&gt;38&lt;/ins&gt;&lt;/p&gt;&#xA;</content>
    <link href="http://town.example/api" rel="alternate"></link>
    <category term="changed"></category>
  </entry>
  <entry>
    <title>Über 日本語: now watching</title>
    <updated>2026-12-25T21:39:49Z</updated>
    <id>urn:uuid:8d4a9ff7-f44c-4d60-9cc3-22d8b52de184</id>
    <content type="html">&lt;p&gt;Now watching &lt;a href=&#34;http://town.example/api&#34;&gt;http://town.example/api&lt;/a&gt;. Its changes will appear here.&lt;/p&gt;&#xA;&lt;p&gt;44&lt;/p&gt;&#xA;</content>
    <link href="http://town.example/api" rel="alternate"></link>
    <category term="started"></category>
  </entry>
</feed>
