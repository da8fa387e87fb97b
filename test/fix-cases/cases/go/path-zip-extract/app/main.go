package main

import (
	"archive/zip"
	"io"
	"log"
	"os"
	"path/filepath"
)

func extract(archive *zip.Reader, dest string) error {
	for _, entry := range archive.File {
		target := filepath.Join(dest, entry.Name)
		if entry.FileInfo().IsDir() {
			os.MkdirAll(target, 0o755)
			continue
		}
		in, err := entry.Open()
		if err != nil {
			return err
		}
		data, _ := io.ReadAll(in)
		if err := os.WriteFile(target, data, 0o644); err != nil {
			return err
		}
	}
	return nil
}

func main() {
	archive, err := zip.OpenReader(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	log.Print(extract(&archive.Reader, "out"))
}
