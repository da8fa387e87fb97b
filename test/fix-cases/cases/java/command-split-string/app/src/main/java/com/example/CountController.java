package com.example;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
public class CountController {
    @GetMapping(value = "/head", produces = "text/plain")
    public String head(@RequestParam("lines") String lines) throws IOException {
        String command = "head -n " + lines + " notes.txt";
        return outputOf(Runtime.getRuntime().exec(command));
    }

    private static String outputOf(Process process) throws IOException {
        return new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    }
}
