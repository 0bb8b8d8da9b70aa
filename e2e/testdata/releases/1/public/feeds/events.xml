<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <generator>pagefeed</generator>
  <title>Events</title>
  <id>urn:uuid:adb33a91-efc9-4f5f-8706-6cdfb5cb28f9</id>
  <updated>2026-12-25T22:30:46Z</updated>
  <subtitle>What is new at http://town.example/events</subtitle>
  <author>
    <name>pagefeed</name>
  </author>
  <link href="http://town.example/events" rel="alternate"></link>
  <origin xmlns="urn:x-pagefeed" name="events" created="2026-12-25T22:30:46.328346Z"></origin>
  <entry>
    <title>Bellringers meet on Friday</title>
    <updated>2026-12-25T22:30:46Z</updated>
    <id>urn:uuid:dc73febb-c5cb-4fc6-b02a-c28591692244</id>
    <content type="html">&lt;div&gt;&lt;a href=&#34;http://town.example/events/3&#34;&gt;Bellringers meet on Friday&lt;/a&gt;&lt;/div&gt;</content>
    <link href="http://town.example/events/3" rel="alternate"></link>
    <category term="item"></category>
  </entry>
  <entry>
    <title>The roof is mended at last</title>
    <updated>2026-12-25T22:30:46Z</updated>
    <id>urn:uuid:e12ebb0a-b2bc-44d2-bfed-bb4cf684c8ee</id>
    <content type="html">&lt;div&gt;&lt;a href=&#34;http://town.example/events/2&#34;&gt;The roof is mended at last&lt;/a&gt;&lt;/div&gt;</content>
    <link href="http://town.example/events/2" rel="alternate"></link>
    <category term="item"></category>
    <backlog xmlns="urn:x-pagefeed">true</backlog>
  </entry>
  <entry>
    <title>Stalls wanted for the spring fair</title>
    <updated>2026-12-25T22:30:46Z</updated>
    <id>urn:uuid:1ed5fea4-6a52-4c23-9b1b-4e4c14edcbad</id>
    <content type="html">&lt;div&gt;&lt;a href=&#34;http://town.example/events/1&#34;&gt;Stalls wanted for the spring fair&lt;/a&gt;&lt;/div&gt;</content>
    <link href="http://town.example/events/1" rel="alternate"></link>
    <category term="item"></category>
    <backlog xmlns="urn:x-pagefeed">true</backlog>
  </entry>
  <entry>
    <title>Quiz night returns in May</title>
    <updated>2026-12-25T22:30:46Z</updated>
    <id>urn:uuid:d6ec1c3c-a0b4-49ee-8af0-f57bb0e9e3b8</id>
    <content type="html">&lt;div&gt;&lt;a href=&#34;http://town.example/events/0&#34;&gt;Quiz night returns in May&lt;/a&gt;&lt;/div&gt;</content>
    <link href="http://town.example/events/0" rel="alternate"></link>
    <category term="item"></category>
    <backlog xmlns="urn:x-pagefeed">true</backlog>
  </entry>
  <entry>
    <title>Events: now watching</title>
    <updated>2026-12-25T22:30:46Z</updated>
    <id>urn:uuid:8c0465fd-f81a-4cd9-9276-18253ee382ed</id>
    <content type="html">&lt;p&gt;Now watching &lt;a href=&#34;http://town.example/events&#34;&gt;http://town.example/events&lt;/a&gt;. Its changes will appear here.&lt;/p&gt;&#xA;</content>
    <link href="http://town.example/events" rel="alternate"></link>
    <category term="started"></category>
  </entry>
</feed>
