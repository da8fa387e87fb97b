package com.example;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
public class ListController {
    @GetMapping(value = "/sort", produces = "text/plain")
    public String sort(@RequestParam("options") String options) throws IOException {
        return outputOf(new ProcessBuilder("sh", "-c", "sort " + options + " notes.txt").start());
    }

    private static String outputOf(Process process) throws IOException {
        return new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    }
}
