<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <generator>pagefeed</generator>
  <title>Radio</title>
  <id>urn:uuid:82b027f8-6fe0-485f-9c18-3103ae85d472</id>
  <updated>2026-12-31T01:49:59Z</updated>
  <subtitle>What is new at http://town.example/radio</subtitle>
  <author>
    <name>pagefeed</name>
  </author>
  <link href="http://town.example/radio" rel="alternate"></link>
  <origin xmlns="urn:x-pagefeed" name="radio" created="2026-12-31T01:49:59.190611Z"></origin>
  <entry>
    <title>Bellringers meet on Friday</title>
    <updated>2026-12-31T01:49:59Z</updated>
    <id>urn:uuid:70ac0d99-9e45-4545-8862-311b6c62e49a</id>
    <link href="http://town.example/radio" rel="alternate"></link>
    <link href="http://town.example/3.mp3" rel="enclosure" type="audio/mpeg" length="9"></link>
    <content type="html"></content>
    <category term="item"></category>
  </entry>
  <entry>
    <title>The roof is mended at last</title>
    <updated>2026-12-31T01:49:59Z</updated>
    <id>urn:uuid:8bb58157-0e5f-457c-92fa-bb1ae222fd6d</id>
    <link href="http://town.example/radio" rel="alternate"></link>
    <link href="http://town.example/2.mp3" rel="enclosure" type="audio/mpeg" length="9"></link>
    <content type="html"></content>
    <category term="item"></category>
    <backlog xmlns="urn:x-pagefeed">true</backlog>
  </entry>
  <entry>
    <title>Stalls wanted for the spring fair</title>
    <updated>2026-12-31T01:49:59Z</updated>
    <id>urn:uuid:79a5a231-6114-4ecf-8e79-dcf81c99424b</id>
    <link href="http://town.example/radio" rel="alternate"></link>
    <link href="http://town.example/1.mp3" rel="enclosure" type="audio/mpeg" length="9"></link>
    <content type="html"></content>
    <category term="item"></category>
    <backlog xmlns="urn:x-pagefeed">true</backlog>
  </entry>
  <entry>
    <title>Quiz night returns in May</title>
    <updated>2026-12-31T01:49:59Z</updated>
    <id>urn:uuid:e0b5674d-2d5b-476b-a330-eee9331108bb</id>
    <link href="http://town.example/radio" rel="alternate"></link>
    <link href="http://town.example/0.mp3" rel="enclosure" type="audio/mpeg" length="9"></link>
    <content type="html"></content>
    <category term="item"></category>
    <backlog xmlns="urn:x-pagefeed">true</backlog>
  </entry>
  <entry>
    <title>Radio: now watching</title>
    <updated>2026-12-31T01:49:59Z</updated>
    <id>urn:uuid:2c83b8ca-787b-4cbf-a218-4e1b510efa36</id>
    <link href="http://town.example/radio" rel="alternate"></link>
    <content type="html">&lt;p&gt;Now watching &lt;a href="http://town.example/radio"&gt;http://town.example/radio&lt;/a&gt;. Its changes will appear here.&lt;/p&gt;
</content>
    <category term="started"></category>
  </entry>
</feed>
