<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <generator>pagefeed</generator>
  <title>Blog</title>
  <id>urn:uuid:00000000-0000-4000-8001-000000000002</id>
  <updated>2026-03-02T11:00:00Z</updated>
  <subtitle>What is new at https://blog.example/atom.xml</subtitle>
  <author>
    <name>pagefeed</name>
  </author>
  <link href="https://blog.example/atom.xml" rel="alternate"></link>
  <link href="https://example.org/watch/feeds/blog.xml" rel="self" type="application/atom+xml"></link>
  <origin xmlns="urn:x-pagefeed" name="blog" created="2026-03-02T09:00:00Z"></origin>
  <entry>
    <title>Salt &amp; pepper</title>
    <updated>2026-03-02T11:00:00Z</updated>
    <id>urn:uuid:00000000-0000-4000-8002-000000000004</id>
    <published>2026-03-02T10:30:00Z</published>
    <author>
      <name>The editors</name>
    </author>
    <link href="https://blog.example/salt" rel="alternate"></link>
    <link href="https://blog.example/salt.mp3" rel="enclosure" type="audio/mpeg" length="1234"></link>
    <content type="html">&lt;p&gt;An episode.&lt;/p&gt;</content>
    <category term="item"></category>
  </entry>
  <entry>
    <title>An old post</title>
    <updated>2026-03-02T09:00:00Z</updated>
    <id>urn:uuid:00000000-0000-4000-8002-000000000002</id>
    <published>2026-02-02T09:00:00Z</published>
    <link href="https://blog.example/old" rel="alternate"></link>
    <content type="html"></content>
    <category term="item"></category>
    <backlog xmlns="urn:x-pagefeed">true</backlog>
  </entry>
</feed>
