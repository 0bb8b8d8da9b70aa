<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <generator>pagefeed</generator>
  <title>Radio</title>
  <id>urn:uuid:fda40045-69c5-4a93-9bb3-cd5bc82b908d</id>
  <updated>2026-12-29T06:03:01Z</updated>
  <subtitle>What is new at http://town.example/radio</subtitle>
  <author>
    <name>pagefeed</name>
  </author>
  <link href="http://town.example/radio" rel="alternate"></link>
  <origin xmlns="urn:x-pagefeed" name="radio" created="2026-12-29T06:03:01.585672Z"></origin>
  <entry>
    <title>Bellringers meet on Friday</title>
    <updated>2026-12-29T06:03:01Z</updated>
    <id>urn:uuid:90c1be15-830d-4a67-983d-62ae15bbf886</id>
    <link href="http://town.example/radio" rel="alternate"></link>
    <link href="http://town.example/3.mp3" rel="enclosure" type="audio/mpeg" length="9"></link>
    <content type="html"></content>
    <category term="item"></category>
  </entry>
  <entry>
    <title>The roof is mended at last</title>
    <updated>2026-12-29T06:03:01Z</updated>
    <id>urn:uuid:09eb63d5-63d6-4497-a50c-001e410573df</id>
    <link href="http://town.example/radio" rel="alternate"></link>
    <link href="http://town.example/2.mp3" rel="enclosure" type="audio/mpeg" length="9"></link>
    <content type="html"></content>
    <category term="item"></category>
    <backlog xmlns="urn:x-pagefeed">true</backlog>
  </entry>
  <entry>
    <title>Stalls wanted for the spring fair</title>
    <updated>2026-12-29T06:03:01Z</updated>
    <id>urn:uuid:822f57bb-496f-4a1f-bf43-eb2d829a445c</id>
    <link href="http://town.example/radio" rel="alternate"></link>
    <link href="http://town.example/1.mp3" rel="enclosure" type="audio/mpeg" length="9"></link>
    <content type="html"></content>
    <category term="item"></category>
    <backlog xmlns="urn:x-pagefeed">true</backlog>
  </entry>
  <entry>
    <title>Quiz night returns in May</title>
    <updated>2026-12-29T06:03:01Z</updated>
    <id>urn:uuid:a9379b80-0b22-4f38-90be-87c95daaaa59</id>
    <link href="http://town.example/radio" rel="alternate"></link>
    <link href="http://town.example/0.mp3" rel="enclosure" type="audio/mpeg" length="9"></link>
    <content type="html"></content>
    <category term="item"></category>
    <backlog xmlns="urn:x-pagefeed">true</backlog>
  </entry>
  <entry>
    <title>Radio: now watching</title>
    <updated>2026-12-29T06:03:01Z</updated>
    <id>urn:uuid:5df9e045-a259-4a91-ab6c-8dd833c9ac98</id>
    <link href="http://town.example/radio" rel="alternate"></link>
    <content type="html">&lt;p&gt;Now watching &lt;a href="http://town.example/radio"&gt;http://town.example/radio&lt;/a&gt;. Its changes will appear here.&lt;/p&gt;
</content>
    <category term="started"></category>
  </entry>
</feed>
