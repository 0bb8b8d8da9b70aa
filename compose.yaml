# Put PAGEFEED_EDIT_PASSWORD, and any other variable, in a file .env beside this one. Then: docker compose up -d
services:
  pagefeed:
    build:
      context: .
      target: plain # or browser, for render=browser and PDF
    # With the browser target, so that Chromium can make its own sandbox:
    # security_opt: [seccomp=unconfined]
    init: true
    restart: unless-stopped
    ports:
      - "8080:8080"
    env_file: .env
    environment:
      PAGEFEED_EDIT_PASSWORD: ${PAGEFEED_EDIT_PASSWORD:?choose a password for the editor}
    volumes:
      - data:/data

volumes:
  data:
