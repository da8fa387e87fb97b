package com.example;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import javax.servlet.ServletException;
import javax.servlet.http.HttpServlet;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;

public class PageServlet extends HttpServlet {
    private static final String FOLDER = "files";

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws ServletException, IOException {
        response.setContentType("text/plain");
        String location = FOLDER + File.separator + request.getParameter("page") + ".txt";
        try (InputStream in = new FileInputStream(location)) {
            in.transferTo(response.getOutputStream());
        }
    }
}
