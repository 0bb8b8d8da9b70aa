<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <generator>pagefeed</generator>
  <title>Kettle</title>
  <id>urn:uuid:d8afeb67-12e1-4226-824d-582365804cc0</id>
  <updated>2026-12-25T22:30:46Z</updated>
  <subtitle>What is new at http://town.example/kettle</subtitle>
  <author>
    <name>pagefeed</name>
  </author>
  <link href="http://town.example/kettle" rel="alternate"></link>
  <origin xmlns="urn:x-pagefeed" name="kettle" created="2026-12-25T22:30:46.328346Z"></origin>
  <entry>
    <title>Kettle: 44.50 → 38.50</title>
    <updated>2026-12-25T22:30:46Z</updated>
    <id>urn:uuid:63c7463e-11e3-483c-8771-558c9c36a139</id>
    <content type="html">&lt;p&gt;− &lt;del&gt;44.50&lt;/del&gt; €&lt;/p&gt;&#xA;&lt;p&gt;+ &lt;ins&gt;38.50&lt;/ins&gt; €&lt;/p&gt;&#xA;</content>
    <link href="http://town.example/kettle#:~:text=38.50" rel="alternate"></link>
    <category term="changed"></category>
  </entry>
  <entry>
    <title>Old Kettle: now watching</title>
    <updated>2026-12-25T22:30:46Z</updated>
    <id>urn:uuid:384a4f87-bf9f-41ce-a909-89e44db21e39</id>
    <content type="html">&lt;p&gt;Now watching &lt;a href=&#34;http://town.example/kettle&#34;&gt;http://town.example/kettle&lt;/a&gt;. Its changes will appear here.&lt;/p&gt;&#xA;&lt;p&gt;44.50 €&lt;/p&gt;&#xA;</content>
    <link href="http://town.example/kettle" rel="alternate"></link>
    <category term="started"></category>
  </entry>
</feed>
