<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <generator>pagefeed</generator>
  <title>Radio</title>
  <id>urn:uuid:ced3701e-279d-4210-9603-4dc8e143cc87</id>
  <updated>2026-12-29T08:50:10Z</updated>
  <subtitle>What is new at http://town.example/radio</subtitle>
  <author>
    <name>pagefeed</name>
  </author>
  <link href="http://town.example/radio" rel="alternate"></link>
  <origin xmlns="urn:x-pagefeed" name="radio" created="2026-12-29T08:50:09.982079Z"></origin>
  <entry>
    <title>Bellringers meet on Friday</title>
    <updated>2026-12-29T08:50:10Z</updated>
    <id>urn:uuid:8b8714f9-8bea-45fd-8240-62215c6354cf</id>
    <link href="http://town.example/radio" rel="alternate"></link>
    <link href="http://town.example/3.mp3" rel="enclosure" type="audio/mpeg" length="9"></link>
    <content type="html"></content>
    <category term="item"></category>
  </entry>
  <entry>
    <title>The roof is mended at last</title>
    <updated>2026-12-29T08:50:09Z</updated>
    <id>urn:uuid:86232eb7-06c0-4ca7-b328-8f7f2fac716e</id>
    <link href="http://town.example/radio" rel="alternate"></link>
    <link href="http://town.example/2.mp3" rel="enclosure" type="audio/mpeg" length="9"></link>
    <content type="html"></content>
    <category term="item"></category>
    <backlog xmlns="urn:x-pagefeed">true</backlog>
  </entry>
  <entry>
    <title>Stalls wanted for the spring fair</title>
    <updated>2026-12-29T08:50:09Z</updated>
    <id>urn:uuid:8361fa4d-3e89-4d1a-9042-0747ff93f081</id>
    <link href="http://town.example/radio" rel="alternate"></link>
    <link href="http://town.example/1.mp3" rel="enclosure" type="audio/mpeg" length="9"></link>
    <content type="html"></content>
    <category term="item"></category>
    <backlog xmlns="urn:x-pagefeed">true</backlog>
  </entry>
  <entry>
    <title>Quiz night returns in May</title>
    <updated>2026-12-29T08:50:09Z</updated>
    <id>urn:uuid:55c9757f-dfdd-4cf6-b737-65db4f840653</id>
    <link href="http://town.example/radio" rel="alternate"></link>
    <link href="http://town.example/0.mp3" rel="enclosure" type="audio/mpeg" length="9"></link>
    <content type="html"></content>
    <category term="item"></category>
    <backlog xmlns="urn:x-pagefeed">true</backlog>
  </entry>
  <entry>
    <title>Radio: now watching</title>
    <updated>2026-12-29T08:50:09Z</updated>
    <id>urn:uuid:d03491e6-cca1-4f17-b0df-3dc86e5221d9</id>
    <link href="http://town.example/radio" rel="alternate"></link>
    <content type="html">&lt;p&gt;Now watching &lt;a href="http://town.example/radio"&gt;http://town.example/radio&lt;/a&gt;. Its changes will appear here.&lt;/p&gt;
</content>
    <category term="started"></category>
  </entry>
</feed>
