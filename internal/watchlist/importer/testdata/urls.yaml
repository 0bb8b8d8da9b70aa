# Jobs for urlwatch.
name: Publications
url: https://a.example/pubs
tags: [Papers, Daily]
encoding: latin1
filter:
  - element-by-id: main
  - css: {selector: li.pub, exclude: .cit, maxitems: 3}
  - html2text
  - grepi: Last updated
  - re.sub: '\d+ views'
  - strip
diff_filter:
  - grep: '^[+]'
---
name: Café prices
url: https://a.example/pubs#2
filter: "element-by-class:price box,html2text,grep:Espresso"
headers:
  Authorization: Bearer SECRET
---
---
navigate: https://b.example/app
wait_for: "#list"
max_tries: 3
ssl_no_verify: no
filter:
  - xpath: //ul[@id="list"]
  - grep: <li
  - re.sub: {pattern: '(?<=id)\d+'}
  - shellpipe: curl -u me:SECRET
---
url: https://b.example/api
filter:
  - jq: {query: '"v" + .version'}
---
command: report --token SECRET
---
name: Search
url: https://c.example/search
data: password=SECRET
---
name: Old
url: https://d.example/
enabled: no
