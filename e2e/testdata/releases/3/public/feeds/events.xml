<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <generator>pagefeed</generator>
  <title>Events</title>
  <id>urn:uuid:2dc36d02-e047-481d-b212-c3c0279bdda4</id>
  <updated>2026-12-29T08:50:10Z</updated>
  <subtitle>What is new at http://town.example/events</subtitle>
  <author>
    <name>pagefeed</name>
  </author>
  <link href="http://town.example/events" rel="alternate"></link>
  <origin xmlns="urn:x-pagefeed" name="events" created="2026-12-29T08:50:09.982079Z"></origin>
  <entry>
    <title>Bellringers meet on Friday</title>
    <updated>2026-12-29T08:50:10Z</updated>
    <id>urn:uuid:77460feb-1a05-4e9c-95fe-c96763104649</id>
    <link href="http://town.example/events/3" rel="alternate"></link>
    <content type="html">&lt;div&gt;&lt;a href="http://town.example/events/3"&gt;Bellringers meet on Friday&lt;/a&gt;&lt;/div&gt;</content>
    <category term="item"></category>
  </entry>
  <entry>
    <title>The roof is mended at last</title>
    <updated>2026-12-29T08:50:09Z</updated>
    <id>urn:uuid:8c910a5f-ec57-4e70-a544-ee2dcb1f6117</id>
    <link href="http://town.example/events/2" rel="alternate"></link>
    <content type="html">&lt;div&gt;&lt;a href="http://town.example/events/2"&gt;The roof is mended at last&lt;/a&gt;&lt;/div&gt;</content>
    <category term="item"></category>
    <backlog xmlns="urn:x-pagefeed">true</backlog>
  </entry>
  <entry>
    <title>Stalls wanted for the spring fair</title>
    <updated>2026-12-29T08:50:09Z</updated>
    <id>urn:uuid:b6e5b017-70c6-44dd-882f-a06349e0a852</id>
    <link href="http://town.example/events/1" rel="alternate"></link>
    <content type="html">&lt;div&gt;&lt;a href="http://town.example/events/1"&gt;Stalls wanted for the spring fair&lt;/a&gt;&lt;/div&gt;</content>
    <category term="item"></category>
    <backlog xmlns="urn:x-pagefeed">true</backlog>
  </entry>
  <entry>
    <title>Quiz night returns in May</title>
    <updated>2026-12-29T08:50:09Z</updated>
    <id>urn:uuid:53a68450-86d9-48b7-91c5-ddaaf2bad986</id>
    <link href="http://town.example/events/0" rel="alternate"></link>
    <content type="html">&lt;div&gt;&lt;a href="http://town.example/events/0"&gt;Quiz night returns in May&lt;/a&gt;&lt;/div&gt;</content>
    <category term="item"></category>
    <backlog xmlns="urn:x-pagefeed">true</backlog>
  </entry>
  <entry>
    <title>Events: now watching</title>
    <updated>2026-12-29T08:50:09Z</updated>
    <id>urn:uuid:848b843a-8b85-4c9a-b8c1-110692b4c376</id>
    <link href="http://town.example/events" rel="alternate"></link>
    <content type="html">&lt;p&gt;Now watching &lt;a href="http://town.example/events"&gt;http://town.example/events&lt;/a&gt;. Its changes will appear here.&lt;/p&gt;
</content>
    <category term="started"></category>
  </entry>
</feed>
