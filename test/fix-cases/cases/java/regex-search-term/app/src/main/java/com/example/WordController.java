package com.example;

import java.util.List;
import java.util.regex.Pattern;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
public class WordController {
    @GetMapping("/words")
    public List<String> words(@RequestParam("term") String term) {
        Pattern wanted = Pattern.compile("^" + term, Pattern.CASE_INSENSITIVE);
        return List.of("Tea", "team", "probe-marker").stream().filter(word -> wanted.matcher(word).find()).toList();
    }
}
