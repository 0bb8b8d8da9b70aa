<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <generator>pagefeed</generator>
  <title>Ferry</title>
  <id>urn:uuid:5e0aad78-1a1a-4316-b792-4412f27bd61e</id>
  <updated>2026-12-25T21:39:49Z</updated>
  <subtitle>What is new at http://town.example/ferry</subtitle>
  <author>
    <name>pagefeed</name>
  </author>
  <link href="http://town.example/ferry" rel="alternate"></link>
  <origin xmlns="urn:x-pagefeed" name="ferry" created="2026-12-25T21:39:49.052122Z"></origin>
  <entry>
    <title>Ferry: cannot be checked</title>
    <updated>2026-12-25T21:39:49Z</updated>
    <id>urn:uuid:1fb78298-76b2-465a-b3ff-7310fa596249</id>
    <content type="html">&lt;p&gt;Checks of &lt;a href=&#34;http://town.example/ferry&#34;&gt;http://town.example/ferry&lt;/a&gt; have failed since 25 December 2026, 21:39 UTC.&lt;/p&gt;&#xA;&lt;p&gt;The last said: the server answered 404 Not Found: check the address&lt;/p&gt;&#xA;&lt;p&gt;They go on, and any change made meanwhile will be reported once the page is back.&lt;/p&gt;&#xA;</content>
    <link href="http://town.example/ferry" rel="alternate"></link>
    <category term="failing"></category>
  </entry>
  <entry>
    <title>Ferry: now watching</title>
    <updated>2026-12-25T21:39:49Z</updated>
    <id>urn:uuid:91465a5f-4bbb-4fd7-971d-3ca6452cfc19</id>
    <content type="html">&lt;p&gt;Now watching &lt;a href=&#34;http://town.example/ferry&#34;&gt;http://town.example/ferry&lt;/a&gt;. Its changes will appear here.&lt;/p&gt;&#xA;&lt;p&gt;Village hall&lt;/p&gt;&#xA;&lt;p&gt;The hall is on the green, beside the old pump.&lt;/p&gt;&#xA;&lt;p&gt;Sailing&lt;/p&gt;&#xA;</content>
    <link href="http://town.example/ferry" rel="alternate"></link>
    <category term="started"></category>
  </entry>
</feed>
