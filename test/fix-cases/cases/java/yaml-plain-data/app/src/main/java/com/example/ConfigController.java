package com.example;

import java.util.Map;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;
import org.yaml.snakeyaml.Yaml;

@RestController
public class ConfigController {
    @PostMapping("/config")
    public Map<String, Object> parse(@RequestBody String text) {
        Map<String, Object> config = new Yaml().load(text);
        return config;
    }
}
