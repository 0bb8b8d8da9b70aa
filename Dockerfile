# docker build -t pagefeed .                           the program alone
# docker build -t pagefeed:browser --target browser .  with Chromium and poppler, for render=browser and PDF

FROM docker.io/library/golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG VERSION=devel
RUN CGO_ENABLED=0 go build -trimpath -ldflags="-s -w -X main.release=$VERSION" -o /out/pagefeed ./cmd/pagefeed \
    && cp /etc/ssl/certs/ca-certificates.crt /out/ \
    && mkdir /out/empty

FROM docker.io/library/debian:stable-slim AS browser
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates chromium fonts-dejavu-core poppler-utils \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 65532 --user-group --home-dir /data pagefeed
COPY --from=build /out/pagefeed /usr/bin/pagefeed
COPY --from=build --chown=65532:65532 /out/empty /data
USER 65532:65532
WORKDIR /data
VOLUME /data
ENV PAGEFEED_LISTEN=:8080
EXPOSE 8080
HEALTHCHECK CMD ["/usr/bin/pagefeed", "health"]
ENTRYPOINT ["/usr/bin/pagefeed"]
CMD ["run"]

# The time zones are inside the program.
FROM scratch AS plain
COPY --from=build /out/ca-certificates.crt /etc/ssl/certs/ca-certificates.crt
COPY --from=build --chown=65532:65532 /out/empty /tmp
COPY --from=build /out/pagefeed /usr/bin/pagefeed
COPY --from=build --chown=65532:65532 /out/empty /data
USER 65532:65532
WORKDIR /data
VOLUME /data
ENV PAGEFEED_LISTEN=:8080 PATH=/usr/bin
EXPOSE 8080
HEALTHCHECK CMD ["/usr/bin/pagefeed", "health"]
ENTRYPOINT ["/usr/bin/pagefeed"]
CMD ["run"]
