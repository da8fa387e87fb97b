package com.example;

import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
public class CardController {
    @GetMapping("/card")
    public String card(@RequestParam("name") String name, @RequestParam("site") String site) {
        StringBuilder html = new StringBuilder();
        html.append("<input value='").append(name).append("'>");
        html.append("<a href=\"").append(site).append("\">").append(name).append("</a>");
        return html.toString();
    }
}
