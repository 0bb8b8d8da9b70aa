<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <generator>pagefeed</generator>
  <title>Über 日本語</title>
  <id>urn:uuid:063cf905-5574-4eb0-9aa2-1a297df38e28</id>
  <updated>2026-12-29T08:50:10Z</updated>
  <subtitle>What is new at http://town.example/api</subtitle>
  <author>
    <name>pagefeed</name>
  </author>
  <link href="http://town.example/api" rel="alternate"></link>
  <origin xmlns="urn:x-pagefeed" name="über_日本語" created="2026-12-29T08:50:09.982079Z"></origin>
  <entry>
    <title>Über 日本語: 44 → 38</title>
    <updated>2026-12-29T08:50:10Z</updated>
    <id>urn:uuid:0854ae77-894b-4ac0-b844-8b78f2c333a0</id>
    <link href="http://town.example/api" rel="alternate"></link>
    <content type="html">&lt;p&gt;− &lt;del&gt;44&lt;/del&gt;&lt;/p&gt;
&lt;p&gt;+ &lt;ins&gt;38&lt;/ins&gt;&lt;/p&gt;
</content>
    <category term="changed"></category>
  </entry>
  <entry>
    <title>Über 日本語: now watching</title>
    <updated>2026-12-29T08:50:09Z</updated>
    <id>urn:uuid:5e76525c-bcf4-414b-8c89-d23801337675</id>
    <link href="http://town.example/api" rel="alternate"></link>
    <content type="html">&lt;p&gt;Now watching &lt;a href="http://town.example/api"&gt;http://town.example/api&lt;/a&gt;. Its changes will appear here.&lt;/p&gt;
&lt;p&gt;44&lt;/p&gt;
</content>
    <category term="started"></category>
  </entry>
</feed>
