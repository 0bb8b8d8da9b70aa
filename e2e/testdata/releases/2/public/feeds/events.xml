<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <generator>pagefeed</generator>
  <title>Events</title>
  <id>urn:uuid:4a760586-7ddb-4ee4-9f96-43f67d87bf0e</id>
  <updated>2026-12-29T06:03:01Z</updated>
  <subtitle>What is new at http://town.example/events</subtitle>
  <author>
    <name>pagefeed</name>
  </author>
  <link href="http://town.example/events" rel="alternate"></link>
  <origin xmlns="urn:x-pagefeed" name="events" created="2026-12-29T06:03:01.585672Z"></origin>
  <entry>
    <title>Bellringers meet on Friday</title>
    <updated>2026-12-29T06:03:01Z</updated>
    <id>urn:uuid:aaddf4ab-ae32-48da-acae-b154a6946177</id>
    <link href="http://town.example/events/3" rel="alternate"></link>
    <content type="html">&lt;div&gt;&lt;a href="http://town.example/events/3"&gt;Bellringers meet on Friday&lt;/a&gt;&lt;/div&gt;</content>
    <category term="item"></category>
  </entry>
  <entry>
    <title>The roof is mended at last</title>
    <updated>2026-12-29T06:03:01Z</updated>
    <id>urn:uuid:be489547-0ae0-42ed-8d13-10fcee542cac</id>
    <link href="http://town.example/events/2" rel="alternate"></link>
    <content type="html">&lt;div&gt;&lt;a href="http://town.example/events/2"&gt;The roof is mended at last&lt;/a&gt;&lt;/div&gt;</content>
    <category term="item"></category>
    <backlog xmlns="urn:x-pagefeed">true</backlog>
  </entry>
  <entry>
    <title>Stalls wanted for the spring fair</title>
    <updated>2026-12-29T06:03:01Z</updated>
    <id>urn:uuid:95d20ca8-48f0-4d06-882d-8ccd423c8c51</id>
    <link href="http://town.example/events/1" rel="alternate"></link>
    <content type="html">&lt;div&gt;&lt;a href="http://town.example/events/1"&gt;Stalls wanted for the spring fair&lt;/a&gt;&lt;/div&gt;</content>
    <category term="item"></category>
    <backlog xmlns="urn:x-pagefeed">true</backlog>
  </entry>
  <entry>
    <title>Quiz night returns in May</title>
    <updated>2026-12-29T06:03:01Z</updated>
    <id>urn:uuid:13372dee-118a-452e-a700-9986d157c6a4</id>
    <link href="http://town.example/events/0" rel="alternate"></link>
    <content type="html">&lt;div&gt;&lt;a href="http://town.example/events/0"&gt;Quiz night returns in May&lt;/a&gt;&lt;/div&gt;</content>
    <category term="item"></category>
    <backlog xmlns="urn:x-pagefeed">true</backlog>
  </entry>
  <entry>
    <title>Events: now watching</title>
    <updated>2026-12-29T06:03:01Z</updated>
    <id>urn:uuid:001e229c-8d4a-4596-a855-986bea91e31c</id>
    <link href="http://town.example/events" rel="alternate"></link>
    <content type="html">&lt;p&gt;Now watching &lt;a href="http://town.example/events"&gt;http://town.example/events&lt;/a&gt;. Its changes will appear here.&lt;/p&gt;
</content>
    <category term="started"></category>
  </entry>
</feed>
