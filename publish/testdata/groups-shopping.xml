<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <generator>pagefeed</generator>
  <title>Shopping</title>
  <id>urn:uuid:0ce59fc0-ea83-5387-be2d-afdbfafc6e23</id>
  <updated>2026-03-02T10:00:00Z</updated>
  <subtitle>What is new on the pages in Shopping</subtitle>
  <author>
    <name>pagefeed</name>
  </author>
  <link href="https://example.org/watch/" rel="alternate"></link>
  <link href="https://example.org/watch/groups/shopping.xml" rel="self" type="application/atom+xml"></link>
  <origin xmlns="urn:x-pagefeed" created="2026-03-02T09:00:00Z"></origin>
  <entry>
    <title>Kettle: 44.90 → 38.50</title>
    <updated>2026-03-02T10:00:00Z</updated>
    <id>urn:uuid:00000000-0000-4000-8002-000000000003</id>
    <link href="https://shop.example/kettle#:~:text=38.50" rel="alternate"></link>
    <content type="html">&lt;p&gt;− Price: &lt;del&gt;44.90&lt;/del&gt; €&lt;/p&gt;&lt;p&gt;+ Price: &lt;ins&gt;38.50&lt;/ins&gt; € at &lt;a href="https://shop.example/sale?a=1&amp;amp;b=2"&gt;the sale&lt;/a&gt;&lt;/p&gt;</content>
    <category term="changed"></category>
  </entry>
</feed>
