<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <generator>pagefeed</generator>
  <title>Events</title>
  <id>urn:uuid:7fab29f5-7384-474a-bd99-6890defc193d</id>
  <updated>2026-12-31T01:49:59Z</updated>
  <subtitle>What is new at http://town.example/events</subtitle>
  <author>
    <name>pagefeed</name>
  </author>
  <link href="http://town.example/events" rel="alternate"></link>
  <origin xmlns="urn:x-pagefeed" name="events" created="2026-12-31T01:49:59.190611Z"></origin>
  <entry>
    <title>Bellringers meet on Friday</title>
    <updated>2026-12-31T01:49:59Z</updated>
    <id>urn:uuid:5261aa03-5063-4de6-9855-985428df8237</id>
    <link href="http://town.example/events/3" rel="alternate"></link>
    <content type="html">&lt;div&gt;&lt;a href="http://town.example/events/3"&gt;Bellringers meet on Friday&lt;/a&gt;&lt;/div&gt;</content>
    <category term="item"></category>
  </entry>
  <entry>
    <title>The roof is mended at last</title>
    <updated>2026-12-31T01:49:59Z</updated>
    <id>urn:uuid:003bd9bd-830f-4b46-9412-e938e472a0fb</id>
    <link href="http://town.example/events/2" rel="alternate"></link>
    <content type="html">&lt;div&gt;&lt;a href="http://town.example/events/2"&gt;The roof is mended at last&lt;/a&gt;&lt;/div&gt;</content>
    <category term="item"></category>
    <backlog xmlns="urn:x-pagefeed">true</backlog>
  </entry>
  <entry>
    <title>Stalls wanted for the spring fair</title>
    <updated>2026-12-31T01:49:59Z</updated>
    <id>urn:uuid:05dff309-2534-499b-9780-e0fe051ce1fd</id>
    <link href="http://town.example/events/1" rel="alternate"></link>
    <content type="html">&lt;div&gt;&lt;a href="http://town.example/events/1"&gt;Stalls wanted for the spring fair&lt;/a&gt;&lt;/div&gt;</content>
    <category term="item"></category>
    <backlog xmlns="urn:x-pagefeed">true</backlog>
  </entry>
  <entry>
    <title>Quiz night returns in May</title>
    <updated>2026-12-31T01:49:59Z</updated>
    <id>urn:uuid:7975082b-de5b-4c0e-95a7-044f6a3a3d01</id>
    <link href="http://town.example/events/0" rel="alternate"></link>
    <content type="html">&lt;div&gt;&lt;a href="http://town.example/events/0"&gt;Quiz night returns in May&lt;/a&gt;&lt;/div&gt;</content>
    <category term="item"></category>
    <backlog xmlns="urn:x-pagefeed">true</backlog>
  </entry>
  <entry>
    <title>Events: now watching</title>
    <updated>2026-12-31T01:49:59Z</updated>
    <id>urn:uuid:99a93805-fd35-4717-b393-4bb060767595</id>
    <link href="http://town.example/events" rel="alternate"></link>
    <content type="html">&lt;p&gt;Now watching &lt;a href="http://town.example/events"&gt;http://town.example/events&lt;/a&gt;. Its changes will appear here.&lt;/p&gt;
</content>
    <category term="started"></category>
  </entry>
</feed>
