<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <generator>pagefeed</generator>
  <title>Ferry</title>
  <id>urn:uuid:1bf90a50-2ba3-4978-95b5-202be158f1ea</id>
  <updated>2026-12-25T22:30:46Z</updated>
  <subtitle>What is new at http://town.example/ferry</subtitle>
  <author>
    <name>pagefeed</name>
  </author>
  <link href="http://town.example/ferry" rel="alternate"></link>
  <origin xmlns="urn:x-pagefeed" name="ferry" created="2026-12-25T22:30:46.328346Z"></origin>
  <entry>
    <title>Ferry: cannot be checked</title>
    <updated>2026-12-25T22:30:46Z</updated>
    <id>urn:uuid:239d9f00-6000-4c87-9043-2422b7a2cb88</id>
    <content type="html">&lt;p&gt;Checks of &lt;a href=&#34;http://town.example/ferry&#34;&gt;http://town.example/ferry&lt;/a&gt; have failed since 25 December 2026, 22:30 UTC.&lt;/p&gt;&#xA;&lt;p&gt;The last said: the server answered 404 Not Found: check the address&lt;/p&gt;&#xA;&lt;p&gt;They go on, and any change made meanwhile will be reported once the page is back.&lt;/p&gt;&#xA;</content>
    <link href="http://town.example/ferry" rel="alternate"></link>
    <category term="failing"></category>
  </entry>
  <entry>
    <title>Ferry: now watching</title>
    <updated>2026-12-25T22:30:46Z</updated>
    <id>urn:uuid:b82417dc-5ab2-48e2-9c2b-1803e96d6d74</id>
    <content type="html">&lt;p&gt;Now watching &lt;a href=&#34;http://town.example/ferry&#34;&gt;http://town.example/ferry&lt;/a&gt;. Its changes will appear here.&lt;/p&gt;&#xA;&lt;p&gt;Village hall&lt;/p&gt;&#xA;&lt;p&gt;The hall is on the green, beside the old pump.&lt;/p&gt;&#xA;&lt;p&gt;Sailing&lt;/p&gt;&#xA;</content>
    <link href="http://town.example/ferry" rel="alternate"></link>
    <category term="started"></category>
  </entry>
</feed>
