<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <generator>pagefeed</generator>
  <title>Radio</title>
  <id>urn:uuid:650686d9-ec4a-44df-a565-5a1ddc9e283c</id>
  <updated>2026-12-25T22:30:46Z</updated>
  <subtitle>What is new at http://town.example/radio</subtitle>
  <author>
    <name>pagefeed</name>
  </author>
  <link href="http://town.example/radio" rel="alternate"></link>
  <origin xmlns="urn:x-pagefeed" name="radio" created="2026-12-25T22:30:46.328346Z"></origin>
  <entry>
    <title>Bellringers meet on Friday</title>
    <updated>2026-12-25T22:30:46Z</updated>
    <id>urn:uuid:7b858f75-c621-4ce3-bdce-3968b8f59179</id>
    <content type="html"></content>
    <link href="http://town.example/radio" rel="alternate"></link>
    <link href="http://town.example/3.mp3" rel="enclosure" type="audio/mpeg" length="9"></link>
    <category term="item"></category>
  </entry>
  <entry>
    <title>The roof is mended at last</title>
    <updated>2026-12-25T22:30:46Z</updated>
    <id>urn:uuid:1e91a9fb-fc4f-4b92-8755-72318698e61e</id>
    <content type="html"></content>
    <link href="http://town.example/radio" rel="alternate"></link>
    <link href="http://town.example/2.mp3" rel="enclosure" type="audio/mpeg" length="9"></link>
    <category term="item"></category>
    <backlog xmlns="urn:x-pagefeed">true</backlog>
  </entry>
  <entry>
    <title>Stalls wanted for the spring fair</title>
    <updated>2026-12-25T22:30:46Z</updated>
    <id>urn:uuid:0dc3bb19-66e1-47ba-88ed-15c6bb6d330f</id>
    <content type="html"></content>
    <link href="http://town.example/radio" rel="alternate"></link>
    <link href="http://town.example/1.mp3" rel="enclosure" type="audio/mpeg" length="9"></link>
    <category term="item"></category>
    <backlog xmlns="urn:x-pagefeed">true</backlog>
  </entry>
  <entry>
    <title>Quiz night returns in May</title>
    <updated>2026-12-25T22:30:46Z</updated>
    <id>urn:uuid:5734e31c-2cc7-4518-8ae9-ed1d4ce31610</id>
    <content type="html"></content>
    <link href="http://town.example/radio" rel="alternate"></link>
    <link href="http://town.example/0.mp3" rel="enclosure" type="audio/mpeg" length="9"></link>
    <category term="item"></category>
    <backlog xmlns="urn:x-pagefeed">true</backlog>
  </entry>
  <entry>
    <title>Radio: now watching</title>
    <updated>2026-12-25T22:30:46Z</updated>
    <id>urn:uuid:a0c2d7cc-fa4a-43da-9ba0-5d22a295034d</id>
    <content type="html">&lt;p&gt;Now watching &lt;a href=&#34;http://town.example/radio&#34;&gt;http://town.example/radio&lt;/a&gt;. Its changes will appear here.&lt;/p&gt;&#xA;</content>
    <link href="http://town.example/radio" rel="alternate"></link>
    <category term="started"></category>
  </entry>
</feed>
