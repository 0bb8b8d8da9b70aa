name: Status
url: https://a.example/status#top
use_browser: true
params: {region: north}
additions_only: true
filters:
  - css: main
  - html2text:
  - delete_lines_containing: (beta)
  - keep_lines_containing: {re: down|degraded}
  - execute: tool SECRET
