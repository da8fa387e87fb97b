package com.example;

import java.io.StringReader;
import javax.xml.parsers.DocumentBuilderFactory;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;
import org.w3c.dom.Document;
import org.xml.sax.InputSource;

@RestController
public class FeedController {
    @PostMapping(value = "/feed", produces = "text/plain")
    public String title(@RequestBody String xml) throws Exception {
        Document feed = DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(new InputSource(new StringReader(xml)));
        return feed.getDocumentElement().getTextContent();
    }
}
