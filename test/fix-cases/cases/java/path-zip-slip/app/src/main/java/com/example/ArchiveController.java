package com.example;

import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

@RestController
public class ArchiveController {
    @PostMapping("/archives")
    public int unpack(@RequestBody byte[] archive) throws IOException {
        int count = 0;
        File folder = new File("unpacked");
        try (ZipInputStream zip = new ZipInputStream(new ByteArrayInputStream(archive))) {
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                File target = new File(folder, entry.getName());
                target.getParentFile().mkdirs();
                try (OutputStream out = new FileOutputStream(target)) {
                    zip.transferTo(out);
                }
                count++;
            }
        }
        return count;
    }
}
