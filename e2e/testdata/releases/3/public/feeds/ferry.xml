<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <generator>pagefeed</generator>
  <title>Ferry</title>
  <id>urn:uuid:aa87827d-3428-4e81-845a-fec6c3c9aa85</id>
  <updated>2026-12-29T08:50:10Z</updated>
  <subtitle>What is new at http://town.example/ferry</subtitle>
  <author>
    <name>pagefeed</name>
  </author>
  <link href="http://town.example/ferry" rel="alternate"></link>
  <origin xmlns="urn:x-pagefeed" name="ferry" created="2026-12-29T08:50:09.982079Z"></origin>
  <entry>
    <title>Ferry: cannot be checked</title>
    <updated>2026-12-29T08:50:10Z</updated>
    <id>urn:uuid:5c00223e-09af-4add-acc0-6a223ddf090b</id>
    <link href="http://town.example/ferry" rel="alternate"></link>
    <content type="html">&lt;p&gt;Checks of &lt;a href="http://town.example/ferry"&gt;http://town.example/ferry&lt;/a&gt; have failed since 29 December 2026, 08:50 UTC.&lt;/p&gt;
&lt;p&gt;The last said: the server answered 404 Not Found: check the address&lt;/p&gt;
&lt;p&gt;They go on, and any change made meanwhile will be reported once the page is back.&lt;/p&gt;
</content>
    <category term="failing"></category>
  </entry>
  <entry>
    <title>Ferry: now watching</title>
    <updated>2026-12-29T08:50:09Z</updated>
    <id>urn:uuid:bca420c3-4fdc-4bed-8a80-7e33f7632bdb</id>
    <link href="http://town.example/ferry" rel="alternate"></link>
    <content type="html">&lt;p&gt;Now watching &lt;a href="http://town.example/ferry"&gt;http://town.example/ferry&lt;/a&gt;. Its changes will appear here.&lt;/p&gt;
&lt;p&gt;Village hall&lt;/p&gt;
&lt;p&gt;The hall is on the green, beside the old pump.&lt;/p&gt;
&lt;p&gt;Sailing&lt;/p&gt;
</content>
    <category term="started"></category>
  </entry>
</feed>
