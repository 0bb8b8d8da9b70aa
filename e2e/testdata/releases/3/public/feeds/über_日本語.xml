<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <generator>pagefeed</generator>
  <title>Über 日本語</title>
  <id>urn:uuid:845f35f9-ab06-4742-ad23-133b85992448</id>
  <updated>2026-12-31T01:49:59Z</updated>
  <subtitle>What is new at http://town.example/api</subtitle>
  <author>
    <name>pagefeed</name>
  </author>
  <link href="http://town.example/api" rel="alternate"></link>
  <origin xmlns="urn:x-pagefeed" name="über_日本語" created="2026-12-31T01:49:59.190611Z"></origin>
  <entry>
    <title>Über 日本語: 44 → 38</title>
    <updated>2026-12-31T01:49:59Z</updated>
    <id>urn:uuid:f81bb577-64a4-4d23-8419-8a671bfecb35</id>
    <link href="http://town.example/api" rel="alternate"></link>
    <content type="html">&lt;p&gt;− &lt;del&gt;44&lt;/del&gt;&lt;/p&gt;
&lt;p&gt;+ &lt;ins&gt;38&lt;/ins&gt;&lt;/p&gt;
</content>
    <category term="changed"></category>
  </entry>
  <entry>
    <title>Über 日本語: now watching</title>
    <updated>2026-12-31T01:49:59Z</updated>
    <id>urn:uuid:81d7c7da-8e08-4f1c-b2e6-3adf1e528c40</id>
    <link href="http://town.example/api" rel="alternate"></link>
    <content type="html">&lt;p&gt;Now watching &lt;a href="http://town.example/api"&gt;http://town.example/api&lt;/a&gt;. Its changes will appear here.&lt;/p&gt;
&lt;p&gt;44&lt;/p&gt;
</content>
    <category term="started"></category>
  </entry>
</feed>
