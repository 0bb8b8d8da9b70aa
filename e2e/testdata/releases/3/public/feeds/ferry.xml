<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <generator>pagefeed</generator>
  <title>Ferry</title>
  <id>urn:uuid:957cd2e1-c185-4ce6-8aa5-901d2d823e32</id>
  <updated>2026-12-31T01:49:59Z</updated>
  <subtitle>What is new at http://town.example/ferry</subtitle>
  <author>
    <name>pagefeed</name>
  </author>
  <link href="http://town.example/ferry" rel="alternate"></link>
  <origin xmlns="urn:x-pagefeed" name="ferry" created="2026-12-31T01:49:59.190611Z"></origin>
  <entry>
    <title>Ferry: cannot be checked</title>
    <updated>2026-12-31T01:49:59Z</updated>
    <id>urn:uuid:a3fdc461-0e62-4b65-b80a-c8db5db16d09</id>
    <link href="http://town.example/ferry" rel="alternate"></link>
    <content type="html">&lt;p&gt;Checks of &lt;a href="http://town.example/ferry"&gt;http://town.example/ferry&lt;/a&gt; have failed since 31 December 2026, 01:49 UTC.&lt;/p&gt;
&lt;p&gt;The last said: the server answered 404 Not Found: check the address&lt;/p&gt;
&lt;p&gt;They go on, and any change made meanwhile will be reported once the page is back.&lt;/p&gt;
</content>
    <category term="failing"></category>
  </entry>
  <entry>
    <title>Ferry: now watching</title>
    <updated>2026-12-31T01:49:59Z</updated>
    <id>urn:uuid:3ed91b5a-5b8a-450d-a360-c4b388290f18</id>
    <link href="http://town.example/ferry" rel="alternate"></link>
    <content type="html">&lt;p&gt;Now watching &lt;a href="http://town.example/ferry"&gt;http://town.example/ferry&lt;/a&gt;. Its changes will appear here.&lt;/p&gt;
&lt;p&gt;Village hall&lt;/p&gt;
&lt;p&gt;The hall is on the green, beside the old pump.&lt;/p&gt;
&lt;p&gt;Sailing&lt;/p&gt;
</content>
    <category term="started"></category>
  </entry>
</feed>
