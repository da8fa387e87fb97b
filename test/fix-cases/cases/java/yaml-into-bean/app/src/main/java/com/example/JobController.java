package com.example;

import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;
import org.yaml.snakeyaml.Yaml;

@RestController
public class JobController {
    @PostMapping("/jobs")
    public int count(@RequestBody String text) {
        Job job = new Yaml().loadAs(text, Job.class);
        return job.copies;
    }
}
