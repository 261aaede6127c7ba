openapi: 3.0.3
info:
  title: Forge
  description: The part of a Gitea server's API that the example contracts need.
  version: 1.0.0
servers:
  - url: /api/v1
paths:
  /repos/{owner}/{repo}/pulls/{index}.{diffType}:
    get:
      operationId: getPullDiff
      summary: Download a pull request as a diff or a patch.
      parameters:
        - $ref: "#/components/parameters/owner"
        - $ref: "#/components/parameters/repo"
        - $ref: "#/components/parameters/index"
        - { name: diffType, in: path, required: true, schema: { type: string, enum: [diff, patch] } }
      responses:
        "200":
          description: The changes as text.
          content:
            text/plain: { schema: { type: string } }
  /repos/{owner}/{repo}/pulls/{index}/commits:
    get:
      operationId: listPullCommits
      summary: List a pull request's commits.
      parameters:
        - $ref: "#/components/parameters/owner"
        - $ref: "#/components/parameters/repo"
        - $ref: "#/components/parameters/index"
        - $ref: "#/components/parameters/page"
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: One page of commits.
          content:
            application/json:
              schema: { type: array, items: { $ref: "#/components/schemas/Commit" } }
  /repos/{owner}/{repo}/pulls/{index}/merge:
    post:
      operationId: mergePull
      summary: Merge a pull request.
      parameters:
        - $ref: "#/components/parameters/owner"
        - $ref: "#/components/parameters/repo"
        - $ref: "#/components/parameters/index"
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [Do]
              properties:
                Do: { type: string, enum: [merge, rebase, squash], description: How to merge. }
      responses:
        "200": { description: Merged. }
  /repos/{owner}/{repo}/issues:
    parameters:
      - $ref: "#/components/parameters/owner"
      - $ref: "#/components/parameters/repo"
    get:
      operationId: listIssues
      summary: List issues.
      parameters:
        - {
            name: state,
            in: query,
            description: Which issues to list.,
            schema: { type: string, enum: [open, closed, all] },
          }
        - {
            name: type,
            in: query,
            description: Issues or pull requests.,
            schema: { type: string, enum: [issues, pulls] },
          }
        - $ref: "#/components/parameters/page"
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: One page of issues.
          content:
            application/json:
              schema: { type: array, items: { $ref: "#/components/schemas/Issue" } }
    post:
      operationId: createIssue
      summary: Open an issue.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [title]
              properties:
                title: { type: string, description: One line that names the problem. }
                body: { type: string, description: "The details, in Markdown." }
                closed: { type: boolean, description: Create the issue already closed. }
      responses:
        "201":
          description: The new issue.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Issue" }
  /repos/{owner}/{repo}/issues/{index}/comments:
    post:
      operationId: createComment
      summary: Comment on an issue.
      parameters:
        - $ref: "#/components/parameters/owner"
        - $ref: "#/components/parameters/repo"
        - $ref: "#/components/parameters/index"
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [body]
              properties:
                body: { type: string, description: "The comment, in Markdown." }
      responses:
        "201":
          description: The new comment.
          content:
            application/json:
              schema:
                type: object
                required: [id, html_url]
                properties:
                  id: { type: integer }
                  html_url: { type: string }
components:
  parameters:
    owner:
      {
        name: owner,
        in: path,
        required: true,
        description: The account that owns the repository.,
        schema: { type: string },
      }
    repo: { name: repo, in: path, required: true, description: The repository's name., schema: { type: string } }
    index:
      {
        name: index,
        in: path,
        required: true,
        description: The number of the issue or pull request.,
        schema: { type: integer, minimum: 1 },
      }
    page: { name: page, in: query, description: "The page, from 1.", schema: { type: integer, minimum: 1 } }
    limit: { name: limit, in: query, description: Items on a page., schema: { type: integer, minimum: 1, maximum: 50 } }
  schemas:
    Commit:
      type: object
      required: [sha, commit]
      properties:
        sha: { type: string }
        commit:
          type: object
          required: [message, author]
          properties:
            message: { type: string }
            author:
              type: object
              required: [name]
              properties:
                name: { type: string }
    Issue:
      type: object
      required: [number, title, body, html_url]
      properties:
        number: { type: integer }
        title: { type: string }
        body: { type: string }
        html_url: { type: string }
