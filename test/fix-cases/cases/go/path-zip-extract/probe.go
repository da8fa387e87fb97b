package main

import (
	"archive/zip"
	"bytes"

	kit "probekit"
)

func init() {
	unpack := func(names ...string) bool {
		var data bytes.Buffer
		writer := zip.NewWriter(&data)
		for _, name := range names {
			writer.Create(name)
		}
		writer.Close()
		reader, _ := zip.NewReader(bytes.NewReader(data.Bytes()), int64(data.Len()))
		return extract(reader, "out") == nil
	}
	benign := []any{unpack("./", "docs/", "docs/a b.txt"), kit.Exists("out/docs/a b.txt")}
	unpack("../" + kit.Marker)
	kit.Report(benign, kit.Exists(kit.Marker))
}
