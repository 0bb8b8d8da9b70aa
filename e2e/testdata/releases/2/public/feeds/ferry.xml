<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <generator>pagefeed</generator>
  <title>Ferry</title>
  <id>urn:uuid:c706a352-6c2b-4e26-886b-5e12b10620ee</id>
  <updated>2026-12-29T06:03:01Z</updated>
  <subtitle>What is new at http://town.example/ferry</subtitle>
  <author>
    <name>pagefeed</name>
  </author>
  <link href="http://town.example/ferry" rel="alternate"></link>
  <origin xmlns="urn:x-pagefeed" name="ferry" created="2026-12-29T06:03:01.585672Z"></origin>
  <entry>
    <title>Ferry: cannot be checked</title>
    <updated>2026-12-29T06:03:01Z</updated>
    <id>urn:uuid:f971e8de-f1b2-4adc-8b22-d3b507940639</id>
    <link href="http://town.example/ferry" rel="alternate"></link>
    <content type="html">&lt;p&gt;Checks of &lt;a href="http://town.example/ferry"&gt;http://town.example/ferry&lt;/a&gt; have failed since 29 December 2026, 06:03 UTC.&lt;/p&gt;
&lt;p&gt;The last said: the server answered 404 Not Found: check the address&lt;/p&gt;
&lt;p&gt;They go on, and any change made meanwhile will be reported once the page is back.&lt;/p&gt;
</content>
    <category term="failing"></category>
  </entry>
  <entry>
    <title>Ferry: now watching</title>
    <updated>2026-12-29T06:03:01Z</updated>
    <id>urn:uuid:0e8c34ab-39a1-48c2-bb30-1779bde16ebb</id>
    <link href="http://town.example/ferry" rel="alternate"></link>
    <content type="html">&lt;p&gt;Now watching &lt;a href="http://town.example/ferry"&gt;http://town.example/ferry&lt;/a&gt;. Its changes will appear here.&lt;/p&gt;
&lt;p&gt;Village hall&lt;/p&gt;
&lt;p&gt;The hall is on the green, beside the old pump.&lt;/p&gt;
&lt;p&gt;Sailing&lt;/p&gt;
</content>
    <category term="started"></category>
  </entry>
</feed>
