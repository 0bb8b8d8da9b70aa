<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <generator>pagefeed</generator>
  <title>Events</title>
  <id>urn:uuid:4ee5a9d6-f6f4-4c01-b7b9-21923cb12d5a</id>
  <updated>2026-12-25T21:39:49Z</updated>
  <subtitle>What is new at http://town.example/events</subtitle>
  <author>
    <name>pagefeed</name>
  </author>
  <link href="http://town.example/events" rel="alternate"></link>
  <origin xmlns="urn:x-pagefeed" name="events" created="2026-12-25T21:39:49.052122Z"></origin>
  <entry>
    <title>Bellringers meet on Friday</title>
    <updated>2026-12-25T21:39:49Z</updated>
    <id>urn:uuid:06653b73-2a43-40c3-927d-4b29013c1105</id>
    <content type="html">&lt;div&gt;&lt;a href=&#34;http://town.example/events/3&#34;&gt;Bellringers meet on Friday&lt;/a&gt;&lt;/div&gt;</content>
    <link href="http://town.example/events/3" rel="alternate"></link>
    <category term="item"></category>
  </entry>
  <entry>
    <title>The roof is mended at last</title>
    <updated>2026-12-25T21:39:49Z</updated>
    <id>urn:uuid:d1232fce-aa32-4bbe-a65d-aa6886a8798c</id>
    <content type="html">&lt;div&gt;&lt;a href=&#34;http://town.example/events/2&#34;&gt;The roof is mended at last&lt;/a&gt;&lt;/div&gt;</content>
    <link href="http://town.example/events/2" rel="alternate"></link>
    <category term="item"></category>
    <backlog xmlns="urn:x-pagefeed">true</backlog>
  </entry>
  <entry>
    <title>Stalls wanted for the spring fair</title>
    <updated>2026-12-25T21:39:49Z</updated>
    <id>urn:uuid:f688809d-4304-4269-8bc3-157e7d912b9c</id>
    <content type="html">&lt;div&gt;&lt;a href=&#34;http://town.example/events/1&#34;&gt;Stalls wanted for the spring fair&lt;/a&gt;&lt;/div&gt;</content>
    <link href="http://town.example/events/1" rel="alternate"></link>
    <category term="item"></category>
    <backlog xmlns="urn:x-pagefeed">true</backlog>
  </entry>
  <entry>
    <title>Quiz night returns in May</title>
    <updated>2026-12-25T21:39:49Z</updated>
    <id>urn:uuid:0a76d636-45cf-4923-84ef-eb726e885b0b</id>
    <content type="html">&lt;div&gt;&lt;a href=&#34;http://town.example/events/0&#34;&gt;Quiz night returns in May&lt;/a&gt;&lt;/div&gt;</content>
    <link href="http://town.example/events/0" rel="alternate"></link>
    <category term="item"></category>
    <backlog xmlns="urn:x-pagefeed">true</backlog>
  </entry>
  <entry>
    <title>Events: now watching</title>
    <updated>2026-12-25T21:39:49Z</updated>
    <id>urn:uuid:b14de980-ce20-4069-8de6-ca77942e9ba8</id>
    <content type="html">&lt;p&gt;Now watching &lt;a href=&#34;http://town.example/events&#34;&gt;http://town.example/events&lt;/a&gt;. Its changes will appear here.&lt;/p&gt;&#xA;</content>
    <link href="http://town.example/events" rel="alternate"></link>
    <category term="started"></category>
  </entry>
</feed>
