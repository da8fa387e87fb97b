package com.example;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
public class FileController {
    private final Path root = Paths.get("files");

    @GetMapping("/file")
    public byte[] read(@RequestParam("name") String name) throws IOException {
        return Files.readAllBytes(root.resolve(name).normalize());
    }
}
