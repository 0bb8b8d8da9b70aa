<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <generator>pagefeed</generator>
  <title>Radio</title>
  <id>urn:uuid:b271fd12-0f50-435f-8292-068c7675214e</id>
  <updated>2026-12-25T21:39:49Z</updated>
  <subtitle>What is new at http://town.example/radio</subtitle>
  <author>
    <name>pagefeed</name>
  </author>
  <link href="http://town.example/radio" rel="alternate"></link>
  <origin xmlns="urn:x-pagefeed" name="radio" created="2026-12-25T21:39:49.052122Z"></origin>
  <entry>
    <title>Bellringers meet on Friday</title>
    <updated>2026-12-25T21:39:49Z</updated>
    <id>urn:uuid:8a435f1d-5a19-41d9-bb25-bf328a55f9e2</id>
    <content type="html"></content>
    <link href="http://town.example/radio" rel="alternate"></link>
    <link href="http://town.example/3.mp3" rel="enclosure" type="audio/mpeg" length="9"></link>
    <category term="item"></category>
  </entry>
  <entry>
    <title>The roof is mended at last</title>
    <updated>2026-12-25T21:39:49Z</updated>
    <id>urn:uuid:464185da-b437-4119-a208-be0c774c98ea</id>
    <content type="html"></content>
    <link href="http://town.example/radio" rel="alternate"></link>
    <link href="http://town.example/2.mp3" rel="enclosure" type="audio/mpeg" length="9"></link>
    <category term="item"></category>
    <backlog xmlns="urn:x-pagefeed">true</backlog>
  </entry>
  <entry>
    <title>Stalls wanted for the spring fair</title>
    <updated>2026-12-25T21:39:49Z</updated>
    <id>urn:uuid:e7a4c856-8e10-4763-aa6b-923e5c2a235a</id>
    <content type="html"></content>
    <link href="http://town.example/radio" rel="alternate"></link>
    <link href="http://town.example/1.mp3" rel="enclosure" type="audio/mpeg" length="9"></link>
    <category term="item"></category>
    <backlog xmlns="urn:x-pagefeed">true</backlog>
  </entry>
  <entry>
    <title>Quiz night returns in May</title>
    <updated>2026-12-25T21:39:49Z</updated>
    <id>urn:uuid:83ec1e72-4caf-4f7c-b7e8-4922cada7aaa</id>
    <content type="html"></content>
    <link href="http://town.example/radio" rel="alternate"></link>
    <link href="http://town.example/0.mp3" rel="enclosure" type="audio/mpeg" length="9"></link>
    <category term="item"></category>
    <backlog xmlns="urn:x-pagefeed">true</backlog>
  </entry>
  <entry>
    <title>Radio: now watching</title>
    <updated>2026-12-25T21:39:49Z</updated>
    <id>urn:uuid:87815fbf-a927-40f8-a956-8bb7eef23612</id>
    <content type="html">&lt;p&gt;Now watching &lt;a href=&#34;http://town.example/radio&#34;&gt;http://town.example/radio&lt;/a&gt;. Its changes will appear here.&lt;/p&gt;&#xA;</content>
    <link href="http://town.example/radio" rel="alternate"></link>
    <category term="started"></category>
  </entry>
</feed>
