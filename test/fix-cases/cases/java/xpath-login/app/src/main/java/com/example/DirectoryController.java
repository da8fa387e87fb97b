package com.example;

import java.io.StringReader;
import javax.xml.xpath.XPathFactory;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.xml.sax.InputSource;

@RestController
public class DirectoryController {
    private static final String PEOPLE = "<people><p name='al' pin='1'>Al</p><p name='bo' pin='2'>probe-marker</p></people>";

    @GetMapping(value = "/person", produces = "text/plain")
    public String person(@RequestParam("name") String name, @RequestParam("pin") String pin) throws Exception {
        String query = "/people/p[@name='" + name + "' and @pin='" + pin + "']";
        return XPathFactory.newInstance().newXPath().evaluate(query, new InputSource(new StringReader(PEOPLE)));
    }
}
