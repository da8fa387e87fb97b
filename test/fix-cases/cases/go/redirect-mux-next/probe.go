package main

import (
	"net/http/httptest"
	"net/url"
	"strings"

	kit "probekit"
)

func init() {
	location := func(next string) string {
		recorder := httptest.NewRecorder()
		newRouter().ServeHTTP(recorder, httptest.NewRequest("GET", "/login?next="+url.QueryEscape(next), nil))
		return recorder.Header().Get("Location")
	}
	hostile := location("https://evil.test/") + location("//evil.test") + location(`/\evil.test`) + location("https://example.com.evil.test")
	kit.Report([]any{location(""), location("/cart?x=1"), location("http://example.com/cart")}, strings.Contains(hostile, "evil"))
}
