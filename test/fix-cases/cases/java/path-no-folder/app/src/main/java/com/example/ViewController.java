package com.example;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
public class ViewController {
    @GetMapping("/view")
    public byte[] view(@RequestParam("path") String path) throws IOException {
        return Files.readAllBytes(Paths.get(path));
    }
}
